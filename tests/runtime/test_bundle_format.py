import dataclasses

import pytest
from bundle_samples import SAMPLE, damaged_copies, sealed, section, worn_copies

from coclpy.bundle.format import BundleError, dump_bundle, load_bundle


def test_a_bundle_survives_a_round_trip():
    data = dump_bundle(SAMPLE)
    assert data.decode("ascii").isprintable()
    assert load_bundle(data) == SAMPLE
    assert load_bundle(data + b"\0whatever follows") == SAMPLE


def test_version_1_keeps_its_layout():
    stored = b"coclpy-bundle 1 50\n1 2 ab1 1 v8 4 0 2 ff0 1 1 k1 K0 0 32 0 0 0 0 0 0 "
    bundle = load_bundle(stored)
    assert (bundle.chunks, bundle.variables[0].initial) == (("ab",), b"\xff")
    assert (bundle.kernels[0].name, bundle.kernels[0].max_threads) == ("K", 32)


def test_version_2_keeps_its_layout_and_lets_sections_repeat():
    kernel = b"1 1 %b1 K0 0 32 0 0 0 0 1 0 1 e0 0 0 0 0 1 %d 0 "
    sections = [section(b"Source", b"1 2 ab"), section(b"Kernels", kernel % (b"a", 0))]
    sections += [section(b"Source", b"1 2 cd"), section(b"Kernels", kernel % (b"b", 1))]
    bundle = load_bundle(sealed(*sections))
    assert {k.symbol: bundle.text(k.forms[0].chunks) for k in bundle.kernels} == {
        "a": "ab",
        "b": "cd",
    }


def test_an_unknown_section_is_skipped_unless_it_is_required():
    source = section(b"Source", b"1 2 ab")
    assert load_bundle(sealed(section(b"notes", b"1 ?"), source)).chunks == ("ab",)
    with pytest.raises(BundleError, match="'Notes' needs a later"):
        load_bundle(sealed(section(b"Notes", b"1 ?"), source))


def test_long_text_is_split_between_sections():
    bundle = dataclasses.replace(SAMPLE, chunks=tuple(f"{n}" * 40_000 for n in range(5)))
    assert dump_bundle(bundle).count(b"6 Source") == 3
    assert load_bundle(dump_bundle(bundle)) == bundle


def test_every_truncation_and_changed_byte_is_refused():
    for data in worn_copies(dump_bundle(SAMPLE)):
        with pytest.raises(BundleError):
            load_bundle(data)


def test_another_version_is_refused_by_name():
    with pytest.raises(BundleError, match=r"format version 3.*rebuild"):
        load_bundle(dump_bundle(SAMPLE).replace(b"bundle 2", b"bundle 3", 1))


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
