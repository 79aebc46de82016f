/* The report in a real browser: headless Chromium, without a network. */
#include "report/scenes.h"

/* The copy lies apart from the figures, so that it has to stand alone. Returns the title that the script leaves. */
static const char *driven(const char *page, const char *script)
{
    assert_succeeds("(cat %s; echo '<script>'; cat '%s/tests/report/%s'; echo '</script>') > driven.html", page,
                    SOURCE_FOLDER, script);
    return assert_succeeds(
        "HOME=$PWD chromium --headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking "
        "--disable-component-update --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile "
        "--window-size=1200,900 --virtual-time-budget=5000 --dump-dom \"file://$PWD/driven.html\" "
        "| grep -o '<title>.*</title>'");
}

static void test_the_page_works(void **state)
{
    (void)state;
    write_scratch("solid.ini", DAM_3D);
    write_scratch("flat.ini", DAM_2D "[variant.<em>&#x</script>]\nsimulation.seed = 2\n");
    assert_succeeds("weir compare solid.ini flat.ini -o out");
    const char *title = driven("out/report.html", "drive_page.js");
    assert_string_equal(title, "<title>2 panels of water; 6 snapshots; time changes 2; field changes 2; "
                               "dragging changes 1; playing changes 2; "
                               "fewest particles: flat, &lt;em&gt;&amp;#x&lt;/script&gt;; "
                               "0 broken images; 0 requests; 0 injected</title>\n");
}

static void test_a_runs_page_marks_its_scene(void **state)
{
    (void)state;
    write_scratch("marked.ini", DAM_2D "[report]\ntitle = <em>A</em> & B\nnotes = </p><em>so</em>\n"
                                       "[probe.<em></script>]\ntype = flow\nat = 0.375 0\n"
                                       "[effect.beach]\ntype = sponge\nshape = sphere\ncenter = 0 0\nradius = 0.04\n"
                                       "translate = 0.25 0.25\n");
    assert_succeeds("weir run marked.ini -o marked");
    assert_string_equal(driven("marked/report.html", "read_page.js"),
                        "<title>&lt;em&gt;A&lt;/em&gt; &amp; B; &lt;/p&gt;&lt;em&gt;so&lt;/em&gt;; first: Probes; "
                        "probe at 0.75; effect at 0.5; 0 broken images; 0 requests; 0 injected</title>\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_page_works),
                                       cmocka_unit_test(test_a_runs_page_marks_its_scene)};
    return installed("chromium") ? cmocka_run_group_tests(tests, NULL, NULL) : SKIPPED;
}
