#include "cli/command.h"

int main(int count, char** arguments) {
  return cloche::cli::run_command({arguments + 1, arguments + count});
}
