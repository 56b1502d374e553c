// kiln run: compiles a shader or kernel for each device, runs it, and shows or checks its data.
#pragma once

int run_command(int argc, char **argv);
