// kiln inspect
#pragma once

int inspect_command(int argc, char **argv);
