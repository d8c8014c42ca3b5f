/** Makes attempts, runs probes and calls the judge, with retries, a budget and recovery. */
@NullMarked
package dev.assay.execution;

import org.jspecify.annotations.NullMarked;
