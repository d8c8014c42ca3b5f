/** Reads suites and skills, and reports every problem with its place. */
@NullMarked
package dev.assay.load;

import org.jspecify.annotations.NullMarked;
