/**
 * Safe defaults for Duroc's HTTP services: loopback only unless there is TLS, a login, and a limit
 * on request size. Only this package uses Jetty.
 */
@NullMarked
package dev.duroc.web;

import org.jspecify.annotations.NullMarked;
