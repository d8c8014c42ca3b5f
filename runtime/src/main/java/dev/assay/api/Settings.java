package dev.assay.api;

import dev.assay.session.Installation;
import dev.assay.session.ProcessContext;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Where Assay works, and with which environment. Each method gives a changed copy. */
public final class Settings {
  private final ProcessContext context;

  private Settings(ProcessContext context) {
    this.context = context;
  }

  /**
   * Starts from the defaults.
   *
   * @param workingFolder where relative paths start
   * @param variables the environment, in which agents and their logins are looked for
   */
  public static Settings of(Path workingFolder, Map<String, String> variables) {
    return new Settings(
        new ProcessContext(
            variables,
            workingFolder.toAbsolutePath().normalize(),
            null,
            Clock.systemUTC(),
            () -> false));
  }

  /**
   * Where runs are kept. Null is the default: ASSAY_STORE, or else the git root's .assay folder.
   */
  public Settings store(@Nullable Path folder) {
    return new Settings(
        new ProcessContext(
            context.variables(),
            context.workingFolder(),
            folder,
            context.clock(),
            context.cancelled()));
  }

  public Settings clock(Clock clock) {
    return new Settings(
        new ProcessContext(
            context.variables(),
            context.workingFolder(),
            context.storeFolder(),
            clock,
            context.cancelled()));
  }

  /**
   * Once this is true, agents are ended and what they have written is kept. It is polled from many
   * threads.
   */
  public Settings cancelledWhen(BooleanSupplier cancelled) {
    return new Settings(
        new ProcessContext(
            context.variables(),
            context.workingFolder(),
            context.storeFolder(),
            context.clock(),
            cancelled));
  }

  /** A path as the user would type it in the working folder. */
  public String name(Path path) {
    return context.name(path);
  }

  /** A file or folder that comes with Assay's command, such as an example. */
  public Path bundled(String path) {
    return context.resolve(Installation.file(path));
  }

  /** For Assay's own packages. */
  public ProcessContext context() {
    return context;
  }
}
