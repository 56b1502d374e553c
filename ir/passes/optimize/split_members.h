// Gives each member of a struct or array variable a variable of its own, where every access names one whole
// member by constants. Most variables are like that, and SROA takes several times as long over them.
#pragma once

#include "ir/module.h"

// Returns whether it could. It then adds the new variables to `members`, and erases the old one.
bool split_into_members(Module *module, LLVMValueRef variable, ValueVec *members);
