package plots

import (
	"context"
	"encoding/json"
	"errors"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// probePage shows the report in a wide and a narrow frame, and writes down what the browser made of it.
const probePage = `<!DOCTYPE html>
<iframe src="report.html" width="1280" height="900"></iframe><iframe src="report.html" width="360" height="700"></iframe>
<pre id="seen"></pre>
<script>
onload = () => seen.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
	const page = frame.contentDocument, top = e => e.getBoundingClientRect().top;
	return {
		width: +frame.width,
		overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
		scripts: page.scripts.length,
		otherFiles: page.querySelectorAll('[src]:not([src^="data:"]), link:not([href^="data:"]), object').length +
			[...page.querySelectorAll("style")].filter(style => /@import|url\((?!["']?data:)/.test(style.textContent)).length,
		images: page.images.length,
		brokenImages: [...page.images].filter(image => image.naturalWidth === 0).length,
		verdictFirst: [...page.querySelectorAll("table, img, pre")].every(e => top(e) > top(page.getElementById("verdict"))),
		text: page.body.innerText,
	};
}));
</script>`

// checkInBrowser loads dir/report.html, and no other file, in headless Chromium. It gives the text that a reader sees.
func checkInBrowser(t *testing.T, dir string) string {
	t.Helper()
	var views []struct {
		Width, Overflow, Scripts, OtherFiles, Images, BrokenImages int
		VerdictFirst                                               bool
		Text                                                       string
	}
	dom := loadProbe(t, dir)
	seen := regexp.MustCompile(`(?s)<pre id="seen">(.*?)</pre>`).FindStringSubmatch(dom)
	if seen == nil || json.Unmarshal([]byte(html.UnescapeString(seen[1])), &views) != nil || len(views) != 2 {
		t.Fatalf("the probe did not run: %s", dom)
	}
	for _, v := range views {
		if v.Overflow > 0 || v.Scripts > 0 || v.OtherFiles > 0 || v.Images == 0 || v.BrokenImages > 0 || !v.VerdictFirst {
			v.Text = ""
			t.Errorf("the report is wrong at this width: %+v", v)
		}
	}
	return views[0].Text
}

func loadProbe(t *testing.T, dir string) string {
	t.Helper()
	browser := findChromium(t)
	// Files, not a server: that is how users open the report, and it needs no network, not even a loopback.
	report, err := os.ReadFile(filepath.Join(dir, "report.html"))
	alone := t.TempDir()
	probe := filepath.Join(alone, "probe.html")
	if err := errors.Join(err, os.WriteFile(filepath.Join(alone, "report.html"), report, 0o666), os.WriteFile(probe, []byte(probePage), 0o666)); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--allow-file-access-from-files", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var dom, log strings.Builder
	command := exec.CommandContext(ctx, browser, append(args, probe)...)
	command.Stdout, command.Stderr, command.WaitDelay = &dom, &log, 10*time.Second
	if err := command.Run(); err != nil {
		t.Fatalf("%s: %v\n%s", browser, err, &log)
	}
	return dom.String()
}

func findChromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("there is no chromium on PATH to load the report in")
	return ""
}
