// kiln worker, also called kiln-worker: what distcc and FASTBuild run in place of a compiler.
#pragma once

int worker_command(int argc, char **argv);
