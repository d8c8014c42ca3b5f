/** Confinement by the operating system. */
@NullMarked
package dev.assay.sandbox;

import org.jspecify.annotations.NullMarked;
