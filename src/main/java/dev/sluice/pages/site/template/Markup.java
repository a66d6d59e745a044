package dev.sluice.pages.site.template;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.pages.Page;
import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.pages.memory.PageText;
import dev.sluice.pages.site.FileComponent;
import dev.sluice.pages.site.SiteException;
import dev.sluice.pages.site.Variables;
import io.quarkus.qute.CompletedStage;
import io.quarkus.qute.Engine;
import io.quarkus.qute.EngineBuilder;
import io.quarkus.qute.Expression;
import io.quarkus.qute.HtmlEscaper;
import io.quarkus.qute.RawString;
import io.quarkus.qute.ResolutionContext;
import io.quarkus.qute.ResultMapper;
import io.quarkus.qute.ResultNode;
import io.quarkus.qute.Results;
import io.quarkus.qute.Template;
import io.quarkus.qute.TemplateException;
import io.quarkus.qute.TemplateNode.Origin;
import io.quarkus.qute.ValueResolver;
import io.quarkus.qute.Variant;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Qute as pages use it: every value is escaped, and a template reaches JSON and nothing else. */
public final class Markup {
    private static final String PAGE = "sluice.page";
    private static final Variant HTML = Variant.forContentType(Variant.TEXT_HTML);

    private final Engine engine;

    /** The components may be filled in later: a tag looks its own up only when it is rendered. */
    public Markup(Map<String, FileComponent> components) {
        EngineBuilder builder = Engine.builder()
                .addDefaultValueResolvers()
                .addValueResolvers(raw(), fieldByKey())
                .addResultMapper(new AbsentAsEmpty())
                .addResultMapper(new HtmlEscaper(List.of(Variant.TEXT_HTML)))
                .addSectionHelper("component", new ComponentTag.Factory(components))
                .removeStandaloneLines(true)
                .strictRendering(false)
                .useAsyncTimeout(false);
        Engine usual = Engine.builder().addDefaultSectionHelpers().build();
        usual.getSectionHelperFactories().forEach((name, section) -> {
            switch (name) {
                case "eval" -> {} // It would run an upstream's text as a template.
                case "for", "each" -> builder.addSectionHelper(name, new JsonLoop(section));
                default -> builder.addSectionHelper(name, section);
            }
        });
        engine = builder.build();
    }

    /** Reads a template, which others can then include by its name, with or without the extension. */
    public Template parse(String name, Path file) {
        try {
            String text = Files.readString(file).replaceFirst("^\uFEFF", "");
            Template template = engine.parse(text, HTML, name + ".html");
            engine.putTemplate(name, template);
            engine.putTemplate(name + ".html", template);
            return template;
        } catch (CharacterCodingException _) {
            throw new SiteException(file, "save it as UTF-8");
        } catch (IOException _) {
            throw new SiteException(file, "not a readable file");
        } catch (RuntimeException malformed) {
            String problem = String.valueOf(malformed.getMessage()).replaceFirst("^Parser error.*?: ", "");
            throw malformed instanceof TemplateException located && located.getOrigin() != null
                    ? new SiteException(file, located.getOrigin().getLine(), problem)
                    : new SiteException(file, problem);
        }
    }

    /** A template that was read, if there is one of this name. */
    @Nullable
    Template template(String name) {
        return engine.getTemplate(name);
    }

    /** Fills a template, and fails if one of the variables' calls does, whether or not the template shows it. */
    public static String render(Template template, Variables variables, Page page) throws InterruptedException {
        PageText html = newText(page.memory());
        try {
            CompletionStage<?> rendered =
                    template.data(variables).setAttribute(PAGE, page).consume(html::append);
            var _ = variables.awaitResults();
            var _ = Fibers.await(rendered);
            return html.join();
        } catch (RuntimeException failure) {
            throw classify(failure, template);
        }
    }

    /** Qute wraps what is thrown inside a section, in exceptions that have no message of their own. */
    private static RuntimeException classify(Throwable thrown, Template template) {
        Throwable cause = thrown.getCause();
        return switch (thrown) {
            case PageException failure -> failure;
            case CancellationException cancelled -> cancelled;
            case CompletionException _ when cause != null -> classify(cause, template);
            case TemplateException _ when cause != null && thrown.getMessage() == null -> classify(cause, template);
            case TemplateException _ -> new PageException(Kind.BROKEN, template.getId() + ": " + thrown.getMessage());
            default -> new PageException(Kind.BROKEN, template.getId() + ": " + thrown);
        };
    }

    /** The page of the component whose template is being rendered. */
    static Page page(ResolutionContext context) {
        return (Page) context.getAttribute(PAGE);
    }

    static String place(Origin origin) {
        return origin.getTemplateId() + ", line " + origin.getLine();
    }

    static PageText newText(PageMemory memory) {
        return new PageText(memory, "the markup");
    }

    /** A result that is markup already, and is not escaped again. */
    static ResultNode node(Consumer<Consumer<String>> writer) {
        return new ResultNode() {
            @Override
            public void process(Consumer<String> consumer) {
                writer.accept(consumer);
            }
        };
    }

    /** Qute's own would show a field that is absent as NOT_FOUND. */
    private static ValueResolver raw() {
        return ValueResolver.builder()
                .appliesTo(it -> it.getName().equals("raw") && it.getBase() instanceof String)
                .resolveSync(it -> new RawString((String) it.getBase()))
                .build();
    }

    private static ValueResolver fieldByKey() {
        return ValueResolver.builder()
                .appliesTo(it -> it.getBase() instanceof TemplateValues.Fields
                        && it.getName().equals("get")
                        && it.getParams().size() == 1)
                .resolveAsync(it -> it.evaluate(it.getParams().getFirst())
                        .thenCompose(key ->
                                CompletedStage.of(((TemplateValues.Fields) it.getBase()).get(String.valueOf(key)))))
                .build();
    }

    private static final class AbsentAsEmpty implements ResultMapper {
        @Override
        public int getPriority() {
            return DEFAULT_PRIORITY + 1;
        }

        @Override
        public boolean appliesTo(Origin origin, Object result) {
            return result instanceof Results.NotFound;
        }

        @Override
        public String map(Object result, Expression expression) {
            TemplateValues.requireMerelyAbsent((Results.NotFound) result, expression);
            return "";
        }
    }
}
