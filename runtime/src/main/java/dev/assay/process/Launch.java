package dev.assay.process;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A program to run.
 *
 * @param command starting with the program's absolute path
 * @param environment all of it; nothing is inherited
 */
public record Launch(List<String> command, Path folder, Map<String, String> environment) {
  public Launch {
    command = List.copyOf(command);
    environment = Map.copyOf(environment);
  }
}
