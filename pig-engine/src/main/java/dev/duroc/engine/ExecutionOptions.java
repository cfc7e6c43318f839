package dev.duroc.engine;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.runtime.PluginFactory;
import dev.duroc.runtime.StreamCommandRunner;
import dev.duroc.runtime.Workers;
import dev.duroc.storage.fs.InputFiles;
import dev.duroc.value.SqlClock;
import java.util.function.Consumer;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/**
 * What an execution needs besides its plans.
 *
 * @param timeZone the zone of Pig's datetimes that do not specify one
 * @param warnings called when a result ends, on the thread that reads the result
 * @param plugins closed with the execution; null only if the plans use no plugins
 * @param workers closed with the execution
 * @param cachesColumns whether scans use the column cache
 */
public record ExecutionOptions(
    InputFiles inputs,
    StreamCommandRunner commands,
    DateTimeZone timeZone,
    SqlClock sqlClock,
    Consumer<Diagnostic> warnings,
    @Nullable PluginFactory plugins,
    Workers workers,
    boolean cachesColumns) {}
