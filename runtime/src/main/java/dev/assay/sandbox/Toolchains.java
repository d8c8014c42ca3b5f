package dev.assay.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds what programs need in order to start, where they are installed in a folder that is hidden.
 */
final class Toolchains {
  /** What stands beside a bin folder. Its other neighbours, such as credentials, stay hidden. */
  private static final List<String> BESIDE_BIN =
      List.of(
          "lib",
          "lib64",
          "libexec",
          "include",
          "conf",
          "versions",
          "installs",
          "tools",
          "pyvenv.cfg");

  private Toolchains() {}

  static List<Path> onPath(String searchPath, Predicate<Path> hidden) {
    var needed = new ArrayList<Path>();
    for (String entry : searchPath.split(File.pathSeparator, -1)) {
      Path folder = Path.of(entry).normalize();
      if (folder.isAbsolute() && Files.isDirectory(folder) && hidden.test(folder)) {
        needed.add(folder);
        needed.addAll(besideBin(folder));
        try (Stream<Path> programs = Files.list(folder)) {
          programs.filter(Files::isSymbolicLink).forEach(link -> needed.addAll(of(link)));
        } catch (IOException e) {
          // Its programs could not be found outside the sandbox either.
        }
      }
    }
    return needed;
  }

  /**
   * The Python of each virtual environment near the top of a workspace, wherever it is installed.
   */
  static List<Path> ofVirtualEnvironments(Path workspace) {
    return subfolders(workspace)
        .flatMap(
            folder ->
                Stream.concat(
                    Stream.of(folder),
                    folder.endsWith("node_modules") ? Stream.empty() : subfolders(folder)))
        .filter(folder -> Files.exists(folder.resolve("pyvenv.cfg")))
        .flatMap(folder -> of(folder.resolve("bin/python")).stream())
        // An agent can write such a link too, so it opens nothing but an installed Python.
        .filter(
            step ->
                !step.startsWith(workspace)
                    && Files.isRegularFile(step)
                    && Files.isExecutable(step)
                    && step.toString().matches(".*/bin/(python|pypy)[\\d.]*"))
        .map(step -> requireNonNull(step.getParent()))
        .flatMap(bin -> Stream.concat(Stream.of(bin), besideBin(bin).stream()))
        .toList();
  }

  private static Stream<Path> subfolders(Path folder) {
    File[] found = folder.toFile().listFiles(File::isDirectory);
    return found == null ? Stream.empty() : Arrays.stream(found).map(File::toPath);
  }

  private static List<Path> besideBin(Path folder) {
    return folder.endsWith("bin") || folder.endsWith("shims")
        ? BESIDE_BIN.stream().map(folder::resolveSibling).toList()
        : List.of();
  }

  /** Each step of a program's chain of links, or the packages that hold it. */
  static List<Path> of(Path program) {
    var needed = new ArrayList<Path>();
    Path step = program.normalize();
    try {
      for (int hops = 0; hops < 10 && Files.exists(step); hops++) {
        int packages = step.toString().indexOf("/node_modules/");
        needed.add(
            packages >= 0 ? Path.of(step.toString().substring(0, packages), "node_modules") : step);
        if (!Files.isSymbolicLink(step)) {
          break;
        }
        step = step.resolveSibling(Files.readSymbolicLink(step)).normalize();
      }
    } catch (IOException e) {
      // The program will fail to start, and say so itself.
    }
    return needed;
  }
}
