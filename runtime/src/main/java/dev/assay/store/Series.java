package dev.assay.store;

import dev.assay.files.Disk;
import dev.assay.secret.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A numbered series of sealed folders of one kind, such as the judgments of one attempt. */
public final class Series {
  private static final Pattern NUMBER = Pattern.compile("[1-9]\\d{0,8}");

  private final Path folder;
  private final Path stagingPrefix;
  private final CommitQueue commits;

  Series(Path folder, Path stagingPrefix, CommitQueue commits) {
    this.folder = folder;
    this.stagingPrefix = stagingPrefix;
    this.commits = commits;
  }

  public Path folder() {
    return folder;
  }

  /** Whether the folder with this number was begun, and is not committed. */
  public boolean isStaged(int number) {
    return Files.exists(staged(number));
  }

  private Path staged(int number) {
    return Path.of(stagingPrefix.toString() + number);
  }

  public List<Integer> numbers() throws IOException {
    return numbers(folder);
  }

  static List<Integer> numbers(Path folder) throws IOException {
    List<String> names = Disk.names(folder);
    return names.isEmpty()
        ? List.of()
        : names.stream().filter(NUMBER.asMatchPredicate()).map(Integer::valueOf).sorted().toList();
  }

  public int next() throws IOException {
    List<Integer> numbers = numbers();
    return numbers.isEmpty() ? 1 : numbers.getLast() + 1;
  }

  public Sealed open(int number) throws Sealed.DamagedException {
    return Sealed.open(folder.resolve(Integer.toString(number)));
  }

  public Staging stage(int number, Secrets secrets) throws IOException {
    return new Staging(
        Files.createDirectories(staged(number)),
        folder.resolve(Integer.toString(number)),
        secrets,
        commits);
  }

  /** Starts the folder with this number afresh. Only for work that costs nothing to repeat. */
  public Staging restage(int number, Secrets secrets) throws IOException {
    stage(number, secrets).discard();
    return stage(number, secrets);
  }
}
