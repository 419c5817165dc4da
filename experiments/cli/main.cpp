#include "mtbo/study.h"

int main(int count, char** arguments) { return mtbo::run_command({arguments + 1, arguments + count}); }
