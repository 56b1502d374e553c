typedef int Placeholder;
