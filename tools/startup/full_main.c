#include "tools/startup/full_main.h"

int main(int argc, char **argv) {
    return kiln_full_main(argc, argv);
}
