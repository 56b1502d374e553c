// The files of frontends/hlsl/headers, without their `.hlsli`. #include finds them after all of the user's.
#pragma once

typedef struct BuiltInHeader {
    const char *name, *text;
} BuiltInHeader;

extern const BuiltInHeader BUILT_IN_HEADERS[]; // ends with an empty row
