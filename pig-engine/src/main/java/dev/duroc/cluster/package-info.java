/**
 * What a session asks of a cluster, and the writing of a STORE by its tasks. A {@link
 * dev.duroc.cluster.Cluster} is a service that an optional module provides.
 *
 * <p>May depend on {@code udf}, {@code engine} and what they depend on.
 */
@NullMarked
package dev.duroc.cluster;

import org.jspecify.annotations.NullMarked;
