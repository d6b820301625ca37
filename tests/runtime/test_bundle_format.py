import pytest
from bundle_samples import SAMPLE, damaged_copies

from coclpy.bundle_format import BundleError, dump_bundle, load_bundle


def test_a_bundle_survives_a_round_trip():
    data = dump_bundle(SAMPLE)
    assert b"\0" not in data
    assert load_bundle(data) == SAMPLE
    assert load_bundle(data + b"\0whatever follows") == SAMPLE


def test_version_1_keeps_its_layout():
    stored = b"coclpy-bundle 1 50\n1 2 ab1 1 v8 4 0 2 ff0 1 1 k1 K0 0 32 0 0 0 0 0 0 "
    bundle = load_bundle(stored)
    assert (bundle.chunks, bundle.variables[0].initial) == (("ab",), b"\xff")
    assert (bundle.kernels[0].name, bundle.kernels[0].max_threads) == ("K", 32)


def test_another_version_is_refused_by_name():
    with pytest.raises(BundleError, match=r"format version 2.*rebuild"):
        load_bundle(dump_bundle(SAMPLE).replace(b"bundle 1", b"bundle 2", 1))


def test_damage_is_refused_or_leaves_a_sound_bundle():
    refused = 0
    for data in damaged_copies(dump_bundle(SAMPLE), 2000):
        try:
            bundle = load_bundle(data)
        except BundleError:
            refused += 1
        else:
            assert load_bundle(dump_bundle(bundle)) == bundle
    assert refused > 1500
