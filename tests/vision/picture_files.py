"""Small picture files in every format that is taken, all of one known scene."""

import io
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
from PIL import Image

# What a camera stores, so that a viewer that obeys the tag shows the scene upright.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


def scene(width=96, height=64):
    """RGB quarters of four colours, so that any turn, mirror or swap of channels shows."""
    quarters = np.uint8([[(220, 30, 30), (30, 200, 30)], [(30, 30, 220), (240, 240, 240)]])
    return cv2.resize(quarters, (width, height), interpolation=cv2.INTER_NEAREST)


def saved(image, kind, **options):
    image = Image.fromarray(np.ascontiguousarray(image)) if hasattr(image, "shape") else image
    file = io.BytesIO()
    if kind == "HEIC":
        pillow_heif.from_pillow(image).save(file, quality=90, **options)
    else:
        image.save(file, kind, **options)
    return file.getvalue()


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return tags.tobytes()


def turned(rgb, kind, orientation, **options):
    return saved(STORED[orientation](rgb), kind, exif=exif(orientation), **options)


def png_chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def claiming(kind, width, height, **options):
    """A small file whose header claims a size."""
    data = saved(scene(), kind, **options)
    if kind == "PNG":
        header = struct.pack(">II", width, height) + data[24:29]
        return data[:8] + png_chunk(b"IHDR", header) + data[33:]
    if kind == "BMP":
        return data[:18] + struct.pack("<ii", width, height) + data[26:]
    return data.replace(struct.pack(">BHH", 8, 64, 96), struct.pack(">BHH", 8, height, width), 1)


def every_kind():
    rgb = scene()
    image = Image.fromarray(rgb)
    deep = rgb[..., ::-1].astype(np.uint16) * 257
    video = b"\0\0\0\x18ftypmp42" + bytes(range(256))
    return {
        **{kind: saved(rgb, kind) for kind in ("JPEG", "PNG", "HEIC", "AVIF", "TIFF", "BMP")},
        "WebP": saved(rgb, "WEBP"),
        "progressive JPEG": saved(rgb, "JPEG", progressive=True),
        "CMYK JPEG": saved(image.convert("CMYK"), "JPEG"),
        "multi-picture JPEG": saved(rgb, "MPO", save_all=True, append_images=[image.rotate(180)]),
        "motion JPEG": saved(rgb, "JPEG") + video,
        "alpha PNG": saved(image.convert("RGBA"), "PNG"),
        "palette PNG": saved(image.quantize(4), "PNG"),
        "16-bit PNG": cv2.imencode(".png", deep)[1].tobytes(),
        "16-bit TIFF": cv2.imencode(".tiff", deep)[1].tobytes(),
        "compressed TIFF": saved(rgb, "TIFF", compression="tiff_lzw"),
        "lossless WebP": saved(rgb, "WEBP", lossless=True),
        "palette BMP": saved(image.quantize(4), "BMP"),
    }
