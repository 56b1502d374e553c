#pragma once

// Call it before anything else allocates.
void use_huge_pages(void);
