package dev.duroc.spark.executor;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.duroc.runtime.QueryClock;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.fs.FilePath;
import java.io.Serializable;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What executors need to know about a run and its session.
 *
 * @param run the run's unique id
 * @param environment the environment for commands if tasks run in the session's own process, and
 *     otherwise null
 */
public record ExecutionConfig(
    UUID run,
    QueryClock clock,
    AccessControl accessControl,
    ImmutableMap<String, String> settings,
    ImmutableList<FilePath> siteFiles,
    FilePath directory,
    FilePath localDirectory,
    @Nullable ImmutableMap<String, String> environment)
    implements Serializable {

  boolean inSessionProcess() {
    return environment != null;
  }
}
