// The picture that both hosts equalize, and how they show the result.
#pragma once

#include <stdint.h>
#include <stdio.h>

enum { PIXELS = 4096, LEVELS = 256, GROUP_SIZE = 64 };

static void paint(uint8_t *pixels) {
    for (uint32_t i = 0; i < PIXELS; i++)
        pixels[i] = (uint8_t)(90 + i * i % 1009 % 31 + i % 17);
}

static void show(const uint8_t *pixels) {
    for (uint32_t i = 0; i < PIXELS; i++)
        printf("%u%c", pixels[i], i % 16 == 15 ? '\n' : ' ');
}
