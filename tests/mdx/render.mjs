// For each line of input, a Markdown page as JSON, writes its HTML or the compiler's error.
// It runs in a folder where the packages of package.json are installed. Its arguments name the plug-ins.
import {createRequire} from 'node:module'
import {createInterface} from 'node:readline'
import {pathToFileURL} from 'node:url'

const resolve = createRequire(process.cwd() + '/').resolve
const load = (name) => import(pathToFileURL(resolve(name)))
const {evaluate} = await load('@mdx-js/mdx')
const remarkPlugins = await Promise.all(process.argv.slice(2).map(async (name) => (await load(name)).default))

const escaped = (text) => String(text).replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`)
const content = (child) => [child ?? []].flat().map((each) => each?.html ?? escaped(each)).join('')
const Fragment = ({children}) => ({html: content(children)})
function element(tag, {children, ...attributes}) {
  if (typeof tag === 'function') return tag({children, ...attributes})
  const listed = Object.entries(attributes).map(([name, value]) => ` ${name}="${escaped(value)}"`)
  const inner = content(children)
  return {html: `<${tag}${listed.join('')}>${inner}${tag === 'br' ? '' : `</${tag}>`}`}
}

for await (const line of createInterface({input: process.stdin})) {
  try {
    const how = {remarkPlugins, Fragment, jsx: element, jsxs: element}
    console.log(JSON.stringify((await evaluate(JSON.parse(line), how)).default({})))
  } catch (error) {
    console.log(JSON.stringify({error: `${error.line}:${error.column} ${error.message}`}))
  }
}
