"""Prints what sums.hlsl of wave_sizes.test must give with waves of the size that is named."""
import sys

GROUP, size = 200, int(sys.argv[1])
values = [i * 7 % 11 for i in range(GROUP)]
waves = [range(first, min(first + size, GROUP)) for first in range(0, GROUP, size)]
for wave in waves:
    for i in wave:
        alike = [k for k in wave if (values[k] % 2) == values[i] % 2]
        branch = sum(values[k] for k in alike if k < i) if values[i] % 2 else max(values[k] for k in alike)
        rounds = sum(sum(values[k] % 4 > round for k in wave) for round in range(values[i] % 4))
        last = max(k for k in wave if values[k] != 3) - wave[0]
        print(branch, rounds, last, values[wave[-1] - (i - wave[0])], sum(values), size, end=" ")
print()
