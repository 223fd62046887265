"""A mock of TI46: its folders, names and file format, with synthetic letters inside."""

import numpy as np

from seqkern.data.corpora.synthesis import LETTERS, SAMPLE_RATE, Speaker, say


def write_sphere(path, samples, rate=SAMPLE_RATE, big_endian=False, coding="pcm"):
    """Write 16-bit samples as NIST SPHERE, without the library that will read them."""
    fields = [
        "NIST_1A",
        "   1024",
        "channel_count -i 1",
        f"sample_count -i {len(samples)}",
        f"sample_rate -i {rate}",
        "sample_n_bytes -i 2",
        f"sample_byte_format -s2 {'10' if big_endian else '01'}",
        "sample_sig_bits -i 16",
        f"sample_coding -s{len(coding)} {coding}",
        "end_head\n",
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    body = np.asarray(samples).astype(">i2" if big_endian else "<i2").tobytes()
    path.write_bytes("\n".join(fields).encode().ljust(1024) + body)


def mock_ti46(root, speakers=("f1", "m1"), train=3, test=2, upper=False, suffix=".wav"):
    """Build `root/ti_alpha` with `train` and `test` tokens of each E-set letter from each speaker.

    The letter A, which is not in the E-set, is there too. Returns `root`.
    """
    random = np.random.default_rng(0)
    takes = [("train", f"set{i}") for i in range(train)]
    takes += [("test", f"s{i // 2 + 1}t{i % 2}") for i in range(test)]
    for name in speakers:
        speaker = Speaker.draw(high_voice=name.startswith("f"), random=random)
        for letter in ["A", *LETTERS]:
            for split, take in takes:
                path = f"ti_alpha/{split}/{name}/0{letter.lower()}{name}{take}{suffix}"
                samples = say(letter.replace("A", "E"), speaker, random) * 2**15
                write_sphere(root / (path.upper() if upper else path), samples)
    return root
