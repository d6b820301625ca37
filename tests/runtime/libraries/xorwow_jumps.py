"""Computes runtime/include/coclpy/curand/xorwow_jumps.h. Run it to print the file."""

BITS = 160
WORD = 0xFFFFFFFF
POWERS = 67 + 64

PREAMBLE = """\
// Row k is x^(2^k) modulo the characteristic polynomial of XORWOW's xorshift part, lowest word
// first. Printed by tests/runtime/libraries/xorwow_jumps.py.
"""


def output_bits(count):
    state = [1, 0, 0, 0, 0]
    for _ in range(count):
        t = state[0] ^ state[0] >> 2
        state = [*state[1:], (state[4] ^ state[4] << 4 ^ t ^ t << 1) & WORD]
        yield state[4] & 1


def characteristic_polynomial():
    """Berlekamp and Massey's algorithm, with polynomials over GF(2) as integers."""
    current, previous, length, gap, window = 1, 1, 0, 1, 0
    for n, bit in enumerate(output_bits(2 * BITS)):
        window = window << 1 | bit
        if (window & current).bit_count() % 2:
            corrected = current ^ previous << gap
            if 2 * length <= n:
                previous, length, gap = current, n + 1 - length, 0
            current = corrected
        gap += 1
    assert length == BITS
    return int(f"{current:0{BITS + 1}b}"[::-1], 2)


def square(value, modulus):
    result = int(f"{value:b}", 4)
    while result.bit_length() > BITS:
        result ^= modulus << result.bit_length() - BITS - 1
    return result


def header():
    modulus, power, rows = characteristic_polynomial(), 2, []
    for _ in range(POWERS):
        words = (f"0x{power >> shift & WORD:08x}" for shift in range(0, BITS, 32))
        rows.append("{" + ", ".join(words) + "},\n")
        power = square(power, modulus)
    return PREAMBLE + "".join(rows)


if __name__ == "__main__":
    print(header(), end="")
