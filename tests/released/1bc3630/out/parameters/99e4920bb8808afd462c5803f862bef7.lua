return {
schema=1,
parameters={{id="GAIN",description="Gain",initial=1.0,minimum=0.0,maximum=2.0,step=0.25,kind="number",used=true}}
}
