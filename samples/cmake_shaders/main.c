#include <dxil/tint.dxil.h>
#include <dxil/tint.h>
#include <stdio.h>

int main(void) {
    tint_Settings settings = {.strength = 0.5F, .tint = {1, 0.8F, 0.6F}};
    printf("%.4s shader; %zu bytes of settings go in b%d\n", (const char *)tint_dxil, sizeof settings,
           tint_Settings_REGISTER);
    return 0;
}
