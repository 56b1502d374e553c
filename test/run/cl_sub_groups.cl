// Each function beside a plain loop over the sub-group's inputs. A kernel prints the first line that disagrees,
// then how many work-items made all the checks. Groups of 22 and 150 end in a sub-group that is not full.
// SKIP: opencl: PoCL has few of these; cl_sub_group_values.cl has those
// LAUNCH: -E check --global 44 --local 22 --arg out=9999,0 --print out
// EXPECT: 9999 44
// LAUNCH: -E check --global 150 --local 150 --arg out=9999,0 --print out -D SIZE=4
// EXPECT: 9999 150
// LAUNCH: -E check --global 8,3 --local 8,3 --arg out=9999,0 --print out -D SIZE=8
// EXPECT: 9999 24
#include "Inputs/sub_groups.h"
