// As cl_sub_groups.cl, with ballots of several words, and with sub-groups that are whole waves or parts of one.
// SKIP: opencl vulkan: their waves are narrower
// LAUNCH: -E check --global 150 --local 150 --arg out=9999,0 --print out --wave-size 128
// EXPECT: 9999 150
// LAUNCH: -E check --global 150 --local 150 --arg out=9999,0 --print out --wave-size 128 -D SIZE=16
// EXPECT: 9999 150
// LAUNCH: -E check --global 150 --local 150 --arg out=9999,0 --print out --wave-size 128 -D SIZE=64 -D NAMED=\"half\"
// EXPECT: 9999 150
// LAUNCH: -E check --global 150 --local 150 --arg out=9999,0 --print out -D SIZE=128 -D NAMED=\"full\"
// EXPECT: 9999 150
#include "Inputs/sub_groups.h"
