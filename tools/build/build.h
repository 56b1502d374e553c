// kiln build
#pragma once

int build_command(int argc, char **argv);
