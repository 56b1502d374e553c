// The `main` of tools/main.c, as the library holds it for kiln-full. It is no part of the API.
#pragma once

__attribute__((visibility("default"))) int kiln_full_main(int argc, char **argv);
