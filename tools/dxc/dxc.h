// kiln dxc: dxc's command line.
#pragma once

int dxc_command(int argc, char **argv);
