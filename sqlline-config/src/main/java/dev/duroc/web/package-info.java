/**
 * What any of Duroc's HTTP services needs in order to be safe by default: a loopback address unless
 * there is TLS, passwords, and a limit on the size of a request. Only this package knows Jetty.
 *
 * <p>May depend on {@code diagnostic}.
 */
@NullMarked
package dev.duroc.web;

import org.jspecify.annotations.NullMarked;
