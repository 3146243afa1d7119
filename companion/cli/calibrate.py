"""`companion calibrate`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.cli.follow import SIDES
from companion.cli.picture_files import check_free, write_picture
from companion.cli.terminal import printable
from companion.rules import CompanionError

if TYPE_CHECKING:
    from companion.live.calibration import Calibration, Region
    from companion.live.saved import CalibrationFile
    from companion.live.sources import Source
    from companion.vision.photo import Pixels

_name_option = click.option(
    "--name", help="What to save it as. Camera N is saved as “camera N”; a recording needs a name."
)


@click.group(invoke_without_command=True)
@click.pass_context
def calibrate(context: click.Context) -> None:
    """Fit the companion to your camera and your set. All of it is optional.

    Alone, it shows what is saved. SOURCE is a camera's number, a video, or pictures in a folder.
    """
    if context.invoked_subcommand:
        return
    file = _file()
    saved = file.load()
    for name, calibration in saved.cameras.items():
        click.echo(f"{printable(name)}: {_described(calibration)}")
    for name in saved.sets:
        click.echo(f"Set “{printable(name)}”" + (", in use" if name == saved.set_in_use else ""))
    if saved.cameras or saved.sets:
        click.echo(f"Saved in {printable(file.path)}")
    else:
        click.echo("Nothing is calibrated, and nothing has to be. See: companion calibrate --help")


def _region(text: str) -> Region:
    try:
        left, top, right, bottom = (
            float(number.rstrip("%")) / 100 for number in text.replace(",", " ").split()
        )
    except ValueError:
        raise click.BadParameter("Give four percentages, as in 10,0,90,100.") from None
    if max(right, bottom) <= 0.01:
        raise click.BadParameter("Give percentages, not fractions, as in 10,0,90,100.")
    return left, top, right, bottom


@calibrate.command()
@click.argument("source")
@click.option(
    "--side",
    type=click.Choice([*SIDES, "auto"], case_sensitive=False),
    help="Where you sit in the picture. For a laptop's own webcam: top.",
)
@click.option("--mirrored/--not-mirrored", default=None, help="Whether the camera mirrors.")
@click.option(
    "--region",
    metavar="L,T,R,B",
    type=_region,
    help="The part to watch: its left, top, right and bottom, in per cent of the picture.",
)
@click.option("--watch", is_flag=True, help="Keep advising as you move the camera, until Ctrl+C.")
@click.option(
    "--snapshot",
    metavar="OUT",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the picture as the reader gets it, as a JPEG.",
)
@_name_option
def view(
    source: str,
    side: str | None,
    mirrored: bool | None,
    region: Region | None,
    watch: bool,
    snapshot: Path | None,
    name: str | None,
) -> None:
    """Set a camera's view, and get advice on angle, distance, focus and glare."""
    from companion import reading
    from companion.live.calibration import side_named
    from companion.live.sources import Source
    from companion.vision.photo import Photo

    if snapshot:
        check_free(snapshot, "--snapshot")
    frames, file = Source(source), _file()
    calibration = file.load().camera(name or frames.calibration_name or "")
    old = calibration.view
    if side or region or mirrored is not None:
        new = replace(
            old,
            side=side_named(side) if side else old.side,
            mirrored=old.mirrored if mirrored is None else mirrored,
            region=region or old.region,
        )
        calibration, name = replace(calibration, view=new), _name_for(frames, name)
        with file.editing() as saved:
            saved.set_view(name, new)
        click.echo(f"Saved {printable(name)}: {_described(calibration)}")
    told = None
    with suppress(KeyboardInterrupt):
        for frame in _frames(frames, pause=1.0, warm_up=frames.camera is not None):
            picture = calibration.prepare(frame)
            advice = reading.view_advice(Photo.from_array(picture)) or ("The view is good.",)
            if advice != told:
                click.echo("\n".join(told := advice))
            if snapshot:
                write_picture(snapshot, picture)
            if not watch:
                break


@calibrate.command()
@click.argument("source")
@_name_option
def lens(source: str, name: str | None) -> None:
    """Measure a wide-angle lens, as you move the printed sheet about in front of it."""
    from companion.live.lens import LEAST_VIEWS, LensSurvey
    from companion.live.sources import Source

    frames, file, survey = Source(source), _file(), LensSurvey()
    name = _name_for(frames, name)
    file.load()  # a damaged file is better met before the work than after it
    told = None
    for frame in _frames(frames, pause=0.3, warm_up=False):
        advice = survey.add(frame)
        if frames.camera is None:
            continue
        if survey.enough:
            break
        parts = f"{sum(survey.covered)} of 9 parts"
        if (line := f"{survey.views} of {LEAST_VIEWS} views, {parts}. {advice}") != told:
            click.echo(told := line, err=True)
    fitted = survey.fit()
    with file.editing() as saved:
        saved.set_lens(name, fitted)
    click.echo(
        f"Saved the lens of {printable(name)}: {survey.views} views fit to {fitted.error:.2f} px."
    )


@calibrate.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
def sheet(folder: Path) -> None:
    """Write the lens sheet for printing, in A4 and Letter."""
    from companion.live.sheet import PAPERS, sheet_pdf

    folder.mkdir(parents=True, exist_ok=True)
    for paper in PAPERS:
        (path := folder / f"lens-sheet-{paper}.pdf").write_bytes(sheet_pdf(paper))
        click.echo(f"Wrote {printable(path)}")


@calibrate.command("set")
@click.argument("faces", type=click.Path(path_type=Path))
@click.argument("backs", type=click.Path(path_type=Path), required=False)
@click.option("--name", default="my set", show_default=True, help="What to save it as.")
def learn_set(faces: Path, backs: Path | None, name: str) -> None:
    """Learn your set from a photo of all 28 tiles face up, and one of some backs."""
    from companion.live.sets import learn
    from companion.vision.photo import open_photo

    report = learn(_file(), name, open_photo(faces), open_photo(backs) if backs else None)
    if not report.known_set:
        raise click.ClickException(report.message)
    click.echo(f"{report.message}\nSaved as “{printable(name)}”, and in use for following games.")


@calibrate.command()
@click.argument("name", required=False)
def use(name: str | None) -> None:
    """Choose the learnt set that is on the table; with no NAME, none."""
    with _file().editing() as saved:
        saved.use_set(name)
    click.echo(f"“{printable(name)}” is in use." if name else "No learnt set is in use.")


@calibrate.command()
@click.argument("name")
def forget(name: str) -> None:
    """Forget a camera or a set."""
    with _file().editing() as saved:
        if not saved.cameras.pop(name, None):
            if name not in saved.sets:
                raise CompanionError("not-found", f"No camera or set is saved as “{name}”.")
            saved.forget_set(name)
    click.echo(f"Forgot “{printable(name)}”.")


@calibrate.command()
def reset() -> None:
    """Start afresh. The calibration file, damaged or not, is set aside."""
    kept = _file().set_aside()
    click.echo(
        f"The old calibration is kept in {printable(kept)}" if kept else "Nothing was calibrated."
    )


def _file() -> CalibrationFile:
    from companion.live.saved import CalibrationFile

    return CalibrationFile()


def _name_for(source: Source, name: str | None) -> str:
    if chosen := name or source.calibration_name:
        return chosen
    raise click.UsageError("Say with --name which camera made this, as in --name 'camera 0'.")


def _frames(source: Source, pause: float, warm_up: bool) -> Iterator[Pixels]:
    """`warm_up` drops the first frame, taken before the camera has set its exposure."""
    complaint = None
    with closing(source.shots(lambda: pause)) as shots:
        for shot in shots:
            if not isinstance(shot.content, CompanionError):
                if not warm_up:
                    yield shot.content
                warm_up = False
            elif Path(shot.name) == Path(source.text) and source.camera is None:
                raise shot.content
            elif (line := printable(f"{shot.name}: {shot.content}")) != complaint:
                click.echo(complaint := line, err=True)


def _described(calibration: Calibration) -> str:
    view, lens = calibration.view, calibration.lens
    parts = [
        f"you sit at the {view.side}" if view.side else "your side is worked out",
        "mirrored" if view.mirrored else "not mirrored",
        "watching " + ",".join(f"{100 * edge:.0f}" for edge in view.region),
        f"lens measured at {lens.size[0]}x{lens.size[1]}" if lens else "lens not measured",
    ]
    return "; ".join(parts)
