package tofu

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/yamldoc"
)

var varFileArgument = regexp.MustCompile(`-var-file[= ]+["']?([^\s"']+)`)

// addAtlantisProjects makes an environment of each project of atlantis.yaml that has a workspace or var files.
func (f *frontend) addAtlantisProjects(folders map[string]*folder) {
	const name = "atlantis.yaml"
	text, err := f.tree.Text(name)
	if err != nil {
		return
	}
	doc, fault := yamldoc.ParseOne(name, text, yamldoc.Core)
	if fault != nil {
		return
	}
	for _, project := range listAt(doc.Value, "projects") {
		dir := folders[path.Clean(textAt(project, "dir"))]
		if dir == nil || dir.unit {
			continue
		}
		dir.listed = true
		workspace := cmp.Or(textAt(project, "workspace"), model.DefaultEnvironment)
		steps := listAt(doc.Value, "workflows", cmp.Or(textAt(project, "workflow"), "default"), "plan", "steps")
		dir.addAtlantisProject(textAt(project, "name"), workspace, f.atlantisVarFiles(dir.path, textAt(project, "name"), workspace, steps))
	}
}

// atlantisVarFiles returns the files of the repository that the steps of a plan pass.
func (f *frontend) atlantisVarFiles(dir, project, workspace string, steps []any) []string {
	var commands []string
	for _, step := range steps {
		commands = append(commands, textAt(step, "run"), textAt(step, "run", "command"))
		for _, argument := range listAt(step, "plan", "extra_args") {
			commands = append(commands, model.ScalarText(argument))
		}
	}
	expand := strings.NewReplacer("${WORKSPACE}", workspace, "$WORKSPACE", workspace, "${PROJECT_NAME}", project, "$PROJECT_NAME", project)
	var files []string
	for _, match := range varFileArgument.FindAllStringSubmatch(expand.Replace(strings.Join(commands, " ")), -1) {
		files = append(files, path.Join(dir, match[1]))
	}
	// Atlantis passes this one unasked.
	files = append(files, path.Join(dir, "env", workspace+".tfvars"))
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return !f.tree.Has(file) })
}

func (d *folder) addAtlantisProject(project, workspace string, files []string) {
	names := []string{workspace, project}
	switch {
	case workspace != model.DefaultEnvironment:
	case len(files) > 0:
		last := files[len(files)-1]
		names = []string{environmentOf(strings.TrimPrefix(last, d.path+"/")), project, stem(last)}
	default:
		return
	}
	for _, name := range names {
		if _, taken := d.atlantis[name]; name == "" || taken {
			continue
		}
		if d.atlantis == nil {
			d.atlantis = map[string]environment{}
		}
		d.atlantis[name] = environment{name, files, map[string]any{workspaceKey: workspace}}
		return
	}
}

func (d *folder) atlantisFiles() []string {
	var files []string
	for _, project := range d.atlantis {
		files = append(files, project.files...)
	}
	return files
}

func textAt(node any, steps ...any) string {
	found, _ := model.Path(steps).In(node)
	return model.ScalarText(found)
}

func listAt(node any, steps ...any) []any {
	found, _ := model.Path(steps).In(node)
	list, _ := found.([]any)
	return list
}
