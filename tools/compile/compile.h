// kiln compile
#pragma once

int compile_command(int argc, char **argv);
