# Bash completion for flowinit and flowinit-bench. Options and keys come from the programs' help.

_flowinit() {
  local program=$1 word=$2 before=$3 choices=""
  case $before in
    -c | --config)
      choices=$("$program" --list | grep -o '^  [^ ]*')
      compopt -o plusdirs -o filenames 2>/dev/null
      ;;
    -s | --set)
      choices=$("$program" --help-config | sed -n 's/^\([a-z_.]*\)$/\1=/p')
      compopt -o nospace 2>/dev/null
      ;;
    --backend) choices="auto cuda cpu" ;;
    --kernel) choices=$(echo fill copy add swap triad dot init filter step step_{hybrid,low_mach,tracer,gases,body,axis,gravity,viscosity,weno5}) ;;
    --compile) choices="sm_70 sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120" ;;
    --stencil) choices="neighbors box binomial" ;;
    --precision) choices="single double both" ;;
    --tiles) choices="all" ;;
    --restart) choices="latest" ;;
    -o | --output | --member | --render | --size | --passes | --device | --threads | --compare | --save-tiles) ;;
    *) choices=$("$program" --usage | grep -o -- '--[a-z-]*') ;;
  esac
  mapfile -t COMPREPLY < <(
    compgen -W "$choices" -- "$word"
    case $before in
      -c | --config) compgen -f -X '!*.cfg' -- "$word" ;;
      --restart) compgen -f -- "$word" ;;
    esac
  )
}

complete -o default -F _flowinit flowinit flowinit-bench
