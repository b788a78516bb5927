// Generated elements, their properties, children, and changes while playing.
#include <fstream>

#include <gst/controller/controller.h>

#include "tests/gstreamer/rig.h"

namespace clumen::test {
namespace {

using Properties = Elements;

/// What the handler `steer` says that it has been set to.
std::string settings_of(Rig& rig) {
    rig.push_gray(0);
    const Owned<GstBuffer> buffer = rig.pull();
    GstCustomMeta* meta = gst_buffer_get_custom_meta(buffer.get(), "ClumenMeta");
    std::string text =
        meta ? gst::take_text(gst_structure_to_string(gst_custom_meta_get_structure(meta))) : "";
    for (size_t at = 0; (at = text.find("(double)")) != std::string::npos;) text.erase(at, 8);
    return text.empty() ? text : text.substr(text.find(',') + 2);
}

TEST_F(Properties, EveryHandlerHasAnElementWithADocumentedPropertyForEachParameter) {
    const Registry registry = Registry::standard();
    for (const HandlerInfo& info : registry.handlers()) {
        std::string name = "clumen" + info.name;
        std::erase(name, '-');
        const Owned<GstElement> element(
            GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make(name.c_str(), nullptr))));
        guint count = 0;
        GParamSpec** all = g_object_class_list_properties(G_OBJECT_GET_CLASS(element.get()), &count);
        std::map<std::string, GParamSpec*> by_nick;
        for (GParamSpec* property : std::span(all, count))
            if (property->owner_type == G_OBJECT_TYPE(element.get()))
                by_nick[g_param_spec_get_nick(property)] = property;
        g_free(all);
        ASSERT_EQ(by_nick.size(), info.parameters.size()) << name;
        for (const Parameter& parameter : info.parameters) {
            GParamSpec* property = by_nick.at(parameter.name);
            EXPECT_THAT(g_param_spec_get_blurb(property), HasSubstr(parameter.help));
            EXPECT_EQ(bool(property->flags & GST_PARAM_CONTROLLABLE),
                      parameter.live && property->value_type != G_TYPE_STRING);
            GValue value = G_VALUE_INIT;
            g_object_get_property(G_OBJECT(element.get()), property->name, &value);
            EXPECT_TRUE(g_param_value_defaults(property, &value)) << name << ' ' << property->name;
            g_value_unset(&value);
        }
    }
}

TEST_F(Properties, NamesNeverCollide) {
    Rig rig("clumensteer tone--curve=1 tone-curve=2 param-device=3 param-3d=4 tone=on device=0");
    EXPECT_EQ(settings_of(rig), "3d=4, device=3, tone=1, tone-curve=2, tone.curve=1;");
}

TEST_F(Properties, EveryKindCanBeSetReadAndUnset) {
    Rig rig("clumensteer");
    EXPECT_EQ(settings_of(rig), "");
    for (const auto& [name, text, noted, unset] :
         std::vector<std::array<std::string, 4>>{{"tone-curve", "0", "0", "-1"},
                                                 {"count", "3", "3", "0"},
                                                 {"tone", "false", "0", "unset"},
                                                 {"mode", "three", "5", "unset"},
                                                 {"curve", "srgb", "4", ""},
                                                 {"curve", "2.5", "2.5", ""},
                                                 {"gains", "1,2,3", "< 1, 2, 3 >", ""}}) {
        set(rig.it(), name, text);
        EXPECT_EQ(get(rig.it(), name), text);
        EXPECT_EQ(settings_of(rig), formatted("{}={};", name, noted));
        set(rig.it(), name, unset);
        EXPECT_EQ(get(rig.it(), name), unset);
        EXPECT_EQ(settings_of(rig), "") << name;
    }
    set(rig.it(), "throw", "false");
    EXPECT_EQ(settings_of(rig), "throw=0;");
    gboolean found = FALSE;
    g_signal_emit_by_name(rig.it(), "unset", "throw", &found);
    EXPECT_TRUE(found);
    EXPECT_EQ(settings_of(rig), "");
}

TEST_F(Properties, HandlersAreChildrenThatChangeLiveWithTheirHistoryKept) {
    Rig rig("clumenfilter pipeline=\"total name=dn share=2 ! flip ! flip\" flip2::direction=vertical");
    EXPECT_EQ(gst_child_proxy_get_children_count(GST_CHILD_PROXY(rig.it())), 3);
    EXPECT_EQ(get(rig.it(), "dn::share"), "2");
    EXPECT_EQ(get(rig.it(), "flip::direction"), "horizontal");
    EXPECT_EQ(get(rig.it(), "flip2::direction"), "vertical");
    rig.push_gray(10);
    forget_calls();
    set(rig.it(), "dn::share", "3");
    rig.push_gray(10);
    EXPECT_THAT(rig.codes(), ElementsAre(20, 50));
    EXPECT_EQ(calls("clCreateKernel"), 0);
}

TEST_F(Properties, ChildrenGoWithTheirStringAndWithTheirElement) {
    std::optional<Rig> rig(std::in_place, "clumenfilter pipeline=flip", "");
    const auto first_child = [&] {
        return Owned<GstObject>(
            GST_OBJECT(gst_child_proxy_get_child_by_index(GST_CHILD_PROXY(rig->it()), 0)));
    };
    const Owned<GstObject> replaced = first_child();
    set(rig->it(), "pipeline", "total");
    const Owned<GstObject> last = first_child();
    EXPECT_EQ(GST_OBJECT_REFCOUNT_VALUE(replaced.get()), 1);
    rig.reset();
    EXPECT_EQ(GST_OBJECT_REFCOUNT_VALUE(last.get()), 1);
    g_object_set(last.get(), "share", 2.0, nullptr);
}

TEST_F(Properties, FollowAControllerOnAnElementOrAChild) {
    for (const bool child : {false, true}) {
        Rig rig(child ? "clumenfilter pipeline=total" : "clumentotal");
        const Owned<GstObject> target =
            child ? Owned<GstObject>(
                        GST_OBJECT(gst_child_proxy_get_child_by_index(GST_CHILD_PROXY(rig.it()), 0)))
                  : gst::share(GST_OBJECT(rig.it()));
        const Owned<GstControlSource> ramp(gst_interpolation_control_source_new());
        g_object_set(ramp.get(), "mode", GST_INTERPOLATION_MODE_LINEAR, nullptr);
        gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(ramp.get()), 0, 1);
        gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(ramp.get()), 2 * period, 3);
        gst_object_add_control_binding(
            target.get(), gst_direct_control_binding_new_absolute(target.get(), "share", ramp.get()));
        for (int n = 0; n < 3; ++n) rig.push_gray(10);
        EXPECT_THAT(rig.codes(), ElementsAre(10, 30, 60));
    }
}

TEST_F(Properties, AKernelsChildHasThoseOfItsFile) {
    const TemporaryFolder folder;
    const auto write = [&](const std::string& parameter) {
        std::string file = folder.path() / (parameter + ".cl");
        std::ofstream(file) << formatted(
            "// clumen: point pixels=each\n// clumen: param name={0} default=1 min=0 max=9\n"
            "INLINE floatv f(floatv in, Here at, float {0}) {{ return in * {0}; }}\n",
            parameter);
        return file;
    };
    Rig rig(formatted("clumenkernel file={} kernel::my_gain=2", write("my_gain")));
    rig.push_gray(10);
    set(rig.it(), "file", write("factor"));
    set(rig.it(), "kernel::factor", "3");
    rig.push_gray(10);
    EXPECT_THAT(rig.codes(), ElementsAre(20, 30));

    std::ofstream(write("broken"), std::ios::app) << "nonsense";
    set(rig.it(), "file", folder.path() / "broken.cl");
    set(rig.it(), "kernel::broken", "5");
    rig.push_gray(10);
    EXPECT_THAT(rig.codes(), ElementsAre(30));
    EXPECT_THAT(rig.texts(GST_MESSAGE_WARNING), testing::Contains(HasSubstr("nonsense")));

    const Rig given(formatted("clumenfilter pipeline=\"kernel file={} factor=4\"", write("factor")), "");
    EXPECT_EQ(get(given.it(), "kernel::factor"), "4");
}

TEST_F(Properties, AStructuralChangeRenegotiatesAndABadOneIsTakenBack) {
    Rig rig("clumencrop width=8");
    set(rig.it(), "width", "12");
    rig.push_gray(1);
    EXPECT_EQ(rig.field("width"), "12");
    set(rig.it(), "width", "99");
    EXPECT_EQ(rig.push_gray(2), GST_FLOW_OK);
    EXPECT_THAT(rig.texts(GST_MESSAGE_WARNING), ElementsAre(HasSubstr("reaches outside")));
    EXPECT_EQ(get(rig.it(), "width"), "12");
    EXPECT_THAT(rig.codes(), ElementsAre(1, 2));
}

TEST_F(Properties, AValueThatFailsTheHandlersOwnCheckIsTakenBack) {
    Rig rig("clumentimeshift frames=0");
    set(rig.it(), "frames", "-7");
    EXPECT_EQ(rig.push_gray(1), GST_FLOW_OK);
    EXPECT_THAT(rig.texts(GST_MESSAGE_WARNING), ElementsAre(HasSubstr("unlucky")));
    EXPECT_EQ(get(rig.it(), "frames"), "0");
    EXPECT_THAT(rig.codes(), ElementsAre(1));
}

TEST_F(Properties, TheStringCanBeReplacedWhilePlayingAndLosesNoFrame) {
    Rig rig("clumenfilter pipeline=\"time-shift frames=1\"");
    rig.push_gray(1);
    rig.push_gray(2);
    set(rig.it(), "pipeline", "total name=t");
    set(rig.it(), "t::share", "2");
    rig.push_gray(3);
    EXPECT_THAT(rig.codes(), ElementsAre(2, 2, 6));
}

TEST_F(Properties, ABadStringWhilePlayingWarnsAndKeepsTheOldOneWithItsHistory) {
    Rig rig("clumenfilter pipeline=total");
    rig.push_gray(10);
    for (const auto& [bad, words] :
         {std::pair("sharpn", "did you mean 'sharpen'"), std::pair("demosaic", "needs Bayer")}) {
        set(rig.it(), "pipeline", bad);
        EXPECT_EQ(rig.push_gray(10), GST_FLOW_OK);
        EXPECT_THAT(rig.texts(GST_MESSAGE_WARNING), ElementsAre(HasSubstr(words)));
        EXPECT_EQ(get(rig.it(), "pipeline"), "total");
        EXPECT_EQ(get(rig.it(), "total::share"), "1");
    }
    EXPECT_THAT(rig.codes(), ElementsAre(10, 20, 30));
    EXPECT_THAT(rig.texts(GST_MESSAGE_ERROR), IsEmpty());
}

TEST_F(Properties, ABadSettingAtTheStartIsABusErrorUntilItIsMended) {
    const auto line = [](const std::string& element) {
        return formatted("videotestsrc num-buffers=1 ! {} ! {} name=it ! fakesink", Rig::gray_caps(),
                         element);
    };
    EXPECT_THAT(Bin(line("clumenfilter pipeline=\"sharpen amont=1\"")).play(),
                HasSubstr("did you mean 'amount'"));
    EXPECT_THAT(Bin(line("clumenkernel")).play(), HasSubstr("needs file="));
    EXPECT_THAT(Bin(line("clumenfilter device=abacus")).play(), HasSubstr("abacus"));
    EXPECT_THAT(Bin(line("clumensteer gains=1,2")).play(), HasSubstr("has 2 values"));
    Bin mended(line("clumensteer gains=1,2"));
    set(mended.it(), "gains", "1");
    EXPECT_EQ(mended.play(), "");
    set(mended.it(), "gains", "x");
    EXPECT_THAT(mended.texts(GST_MESSAGE_WARNING), ElementsAre(HasSubstr("is not all numbers")));
    EXPECT_EQ(get(mended.it(), "gains"), "1");
}

}  // namespace
}  // namespace clumen::test
