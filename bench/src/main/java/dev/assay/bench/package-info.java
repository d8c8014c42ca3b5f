/** Simulations and benchmarks, which bench/run starts. */
@NullMarked
package dev.assay.bench;

import org.jspecify.annotations.NullMarked;
