// The kinds of Direct3D's registers, numbered as DXIL and root signatures number them.
#pragma once

typedef enum RegisterClass {
    REGISTER_T,
    REGISTER_U,
    REGISTER_B,
    REGISTER_S,
    REGISTER_CLASS_COUNT
} RegisterClass;
