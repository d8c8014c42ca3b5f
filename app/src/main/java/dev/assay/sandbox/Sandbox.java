package dev.assay.sandbox;

import dev.assay.process.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Confinement by the operating system. A workspace alone is none. */
public interface Sandbox {
  /** What attempts record when nothing confined them. */
  String NONE = "none";

  String name();

  /** The same program, confined. */
  Launch wrap(Launch launch, Exposure exposure) throws IOException;

  /**
   * What a confined program may reach, besides the system's own files and the programs on its PATH.
   */
  record Exposure(List<Path> readable, List<Path> writable, boolean network) {
    public Exposure {
      readable = List.copyOf(readable);
      writable = List.copyOf(writable);
    }
  }

  /** No confinement, and why. */
  record Absent(String reason) implements Sandbox {
    @Override
    public String name() {
      return NONE;
    }

    @Override
    public Launch wrap(Launch launch, Exposure exposure) {
      return launch;
    }
  }
}
