"""Jupyter's own conformance suite, with every feature that the kernel has."""

import jupyter_kernel_test


class TestProtocol(jupyter_kernel_test.KernelTests):
    kernel_name = "loopbook"
    language_name = "go"
    file_extension = ".go"

    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'fmt.Fprintln(os.Stderr, "oops")'
    code_generate_error = 'panic("oops")'
    code_execute_result = [{"code": "1+2+3", "result": "6"}, {"code": "6*7", "result": "42"}]
    code_display_data = [
        {"code": 'display.HTML("<b>bold</b>")', "mime": "text/html"},
        {"code": 'display.Markdown("**bold**")', "mime": "text/markdown"},
        {"code": 'display.SVG("<svg></svg>")', "mime": "image/svg+xml"},
        {"code": "display.Show(image.NewGray(image.Rect(0, 0, 2, 2)))", "mime": "image/png"},
    ]
    code_clear_output = "display.Clear()"
    code_inspect_sample = "fmt.Println"
    code_history_pattern = "1?2*"
    supported_history_operations = ("tail", "range", "search")

    completion_samples = [{"text": "strings.ToUpp", "matches": {"ToUpper", "ToUpperSpecial"}}]
    complete_code_samples = ["1", 'fmt.Println("hello")', "func f() {\n}\n"]
    incomplete_code_samples = ["func f() {", "x := `open", "1 +"]
    invalid_code_samples = ["x := )"]


class TestWelcome(jupyter_kernel_test.IopubWelcomeTests):
    kernel_name = "loopbook"
    support_iopub_welcome = True
