from companion.following.follower import MOST_LOOKS


def settle(follower, photo):
    """Look at one picture until the follower has made up its mind, or has committed something."""
    follower.disturb()
    for _ in range(MOST_LOOKS):
        sighting = follower.look(photo)
        if sighting.settled or sighting.steps:
            return sighting
    raise AssertionError("the follower did not settle")
