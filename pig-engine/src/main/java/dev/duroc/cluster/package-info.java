/**
 * The interface between a session and a cluster, and the tasks that write a STORE there. An
 * optional module provides a {@link Cluster} as a service.
 */
@NullMarked
package dev.duroc.cluster;

import org.jspecify.annotations.NullMarked;
