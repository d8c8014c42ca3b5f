package dev.assay.load;

import static java.util.Objects.requireNonNull;

import dev.assay.suite.Case;
import dev.assay.value.Position;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the folder-wide settings files that apply in a folder. */
public final class SettingsFiles {
  public static final String NAME = "assay-settings.yaml";
  private static final List<String> NAMES = List.of(NAME, "assay-settings.yml");
  private static final List<String> MISNAMED =
      List.of(
          "assay.settings.yaml",
          "assay_settings.yaml",
          ".assay-settings.yaml",
          "assay-settings.json",
          "assay-settings.yaml.txt");
  private static final Pattern HAS_CASES = Pattern.compile("(?m)^cases:");
  private static final int STICKY = 01000;
  private static final int WRITABLE_BY_ALL = 02;

  static final String RENAME =
      "If it is to hold the settings of all that is in its folder, name it " + NAME + ".";

  private final Documents documents;

  SettingsFiles(Documents documents) {
    this.documents = documents;
  }

  public static boolean isNamedSo(Path file) {
    return NAMES.contains(String.valueOf(file.getFileName()));
  }

  /** Warns of each item of a file's {@code gate.accept} that fits none of these cases. */
  public static void checkAccepted(Documents documents, Path file, List<Case> cases) {
    for (Value item :
        documents
            .open(file)
            .map(root -> root.get("gate").get("accept").items())
            .orElse(List.of())) {
      GateReader.named(item)
          .filter(accepted -> !GateReader.fits(accepted, cases))
          .ifPresent(
              accepted ->
                  item.warn(
                      "no suite in this folder has the criterion "
                          + Words.quote(accepted.criterion())
                          + (accepted.caseId() == null ? "" : " in a case " + accepted.caseId()),
                      "Correct or remove it. As it is, the gate accepts nothing by it."));
    }
  }

  /** Whether a file has settings and nothing else, and so is no suite. */
  static boolean holdsOnlySettings(Value root) {
    Set<String> keys = root.keys().keySet();
    return !keys.isEmpty() && SuiteKeys.SETTINGS.keyNames().containsAll(keys);
  }

  /**
   * The files at and above a folder, the farthest first. A folder that is reached through a link is
   * below both the link and its real place.
   */
  List<Path> above(Path start) {
    var files = new ArrayList<Path>();
    var seen = new LinkedHashSet<Path>();
    for (Path from : Stream.of(start, Discovery.real(start)).distinct().toList()) {
      List<Path> folders = upToCheckout(from);
      boolean inCheckout = Files.exists(folders.getLast().resolve(".git"));
      for (Path folder : folders) {
        if (seen.add(Discovery.real(folder))) {
          in(folder).filter(file -> isTrusted(file, start, inCheckout)).ifPresent(files::add);
          pointOutMisnamed(folder, !folder.equals(from));
        }
      }
    }
    files.sort(
        Comparator.comparingInt(
            file -> Discovery.real(requireNonNull(file.getParent())).getNameCount()));
    return files;
  }

  private static List<Path> upToCheckout(Path start) {
    var folders = new ArrayList<Path>();
    for (Path folder = start; folder != null; folder = folder.getParent()) {
      folders.add(folder);
      if (Files.exists(folder.resolve(".git"))) {
        break;
      }
    }
    return folders;
  }

  private Optional<Path> in(Path folder) {
    List<Path> found =
        NAMES.stream()
            .map(folder::resolve)
            .filter(file -> Files.isRegularFile(file) || Files.isSymbolicLink(file))
            .toList();
    if (found.size() > 1) {
      documents
          .problems()
          .error(
              position(found.getLast()),
              "this folder has " + NAME + " too",
              "Keep one of the two.");
    }
    return found.stream().findFirst();
  }

  /** The file can name a program to run, so nobody else may have been able to put it there. */
  private boolean isTrusted(Path file, Path start, boolean inCheckout) {
    Optional<String> doubt;
    try {
      doubt = doubtAbout(file, start, inCheckout);
    } catch (IOException e) {
      documents.problems().error(position(file), "this file cannot be read", null);
      return false;
    }
    doubt.ifPresent(
        why ->
            documents
                .problems()
                .warn(
                    position(file),
                    "these settings are not used, since " + why,
                    "They can name a program to run, so keep them in a folder that is yours"
                        + " alone."));
    return doubt.isEmpty();
  }

  /**
   * CI often runs as another user than the checkout's owner, or opens the checkout to all. Whoever
   * owns the suite there could name a program in the suite itself.
   */
  private static Optional<String> doubtAbout(Path file, Path start, boolean inCheckout)
      throws IOException {
    Path folder = requireNonNull(file.getParent());
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      return inCheckout || folder.startsWith(System.getProperty("user.home"))
          ? Optional.empty()
          : Optional.of("they are neither in a git checkout nor in your home folder");
    }
    int mode = (Integer) Files.getAttribute(folder, "unix:mode");
    if ((mode & WRITABLE_BY_ALL) != 0 && (!inCheckout || (mode & STICKY) != 0)) {
      return Optional.of("every user can write to their folder");
    }
    List<String> owners = List.of(user(), inCheckout ? owner(start) : user());
    return owners.contains(owner(folder)) && owners.contains(owner(file))
        ? Optional.empty()
        : Optional.of("they or their folder belong to another user");
  }

  /** A container's user may have only a number, of which Java makes the name "?". */
  private static String user() throws IOException {
    Path self = Path.of("/proc/self");
    return Files.exists(self) ? owner(self) : System.getProperty("user.name");
  }

  private static String owner(Path path) throws IOException {
    return Files.getOwner(path).getName();
  }

  /** Otherwise the run would go to the default agent, with nothing to say why. */
  private void pointOutMisnamed(Path folder, boolean mayBeSuite) {
    Stream.concat(
            MISNAMED.stream().map(folder::resolve).filter(Files::isRegularFile),
            Stream.of("assay.yaml", "assay.yml")
                .filter(_ -> mayBeSuite)
                .map(folder::resolve)
                .filter(file -> Files.isRegularFile(file) && looksLikeSettings(file)))
        .forEach(
            file ->
                documents
                    .problems()
                    .warn(
                        position(file), "settings are not read from a file of this name", RENAME));
  }

  /** A suite can be large, and above hundreds of others, so it is not parsed for this. */
  private static boolean looksLikeSettings(Path file) {
    var quiet = new Documents(requireNonNull(file.getParent()), new Problems());
    return quiet.text(file).filter(HAS_CASES.asPredicate().negate()).isPresent()
        && quiet.open(file).filter(SettingsFiles::holdsOnlySettings).isPresent();
  }

  private Position position(Path file) {
    return Position.of(documents.name(file));
  }
}
