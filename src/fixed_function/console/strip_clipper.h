
			// Implements strip_clip() between a function and its context. The player's block_clipper.lua is its twin.
			class StripClipper
			{
			public:
				explicit StripClipper(EffectContext& target) : context(target) {}

				void SetClip(float left, float top, float right, float bottom)
				{
					low[X] = left, low[Y] = top, high[X] = right, high[Y] = bottom;
					isClipping = right > left && bottom > top;
					isBuffering = isBuffering || isClipping;
				}
				void SetStripVertexPosition(int index, float x, float y)
				{
					Store(index, X, x), Store(index, Y, y);
					if (!isBuffering) context.SetStripVertexPosition(index, x, y);
				}
				void SetStripVertexUv(int index, float u, float v)
				{
					Store(index, U, u), Store(index, V, v);
					if (!isBuffering) context.SetStripVertexUv(index, u, v);
				}
				void SetStripVertexColor(int index, float r, float g, float b, float a)
				{
					Store(index, R, r), Store(index, G, g), Store(index, B, b), Store(index, A, a);
					if (!isBuffering) context.SetStripVertexColor(index, r, g, b, a);
				}
				void SetStripVertexQ(int index, float q)
				{
					Store(index, Q, q), hasQ = true;
					if (!isBuffering) context.SetStripVertexQ(index, q);
				}
				void SubmitStrip(const FixedFunctionPass& state, int count) { Submit(state, count, false); }
				void SubmitStripShaded(const FixedFunctionPass& state, int count) { Submit(state, count, true); }

			private:
				enum { X, Y, U, V, Q, R, G, B, A, ComponentCount };
				static constexpr int Capacity = 16;
				struct Vertex { float at[ComponentCount] = { 0, 0, 0, 0, 1, 1, 1, 1, 1 }; };

				EffectContext& context;
				const FixedFunctionPass* pass = nullptr;
				Vertex strip[Capacity];
				// Each of four sides adds at most half as many vertices again, even to a quad that is not convex.
				Vertex polygons[2][20];
				float low[2] = {}, high[2] = {};
				// A clipped strip overwrites the context's vertices, so buffering outlasts clipping.
				bool isClipping = false, isBuffering = false, hasQ = false, isShaded = false;

				void Store(int index, int component, float value)
				{
					if (index >= 0 && index < Capacity) strip[index].at[component] = value;
				}
				void Draw(int count)
				{
					isShaded ? context.SubmitStripShaded(*pass, count) : context.SubmitStrip(*pass, count);
				}
				void Send(int index, const Vertex& vertex)
				{
					const float* at = vertex.at;
					context.SetStripVertexPosition(index, at[X], at[Y]);
					context.SetStripVertexUv(index, at[U], at[V]);
					context.SetStripVertexColor(index, at[R], at[G], at[B], at[A]);
					if (hasQ) context.SetStripVertexQ(index, at[Q]);
				}
				Vertex Interpolate(const Vertex& from, const Vertex& to, float share) const
				{
					Vertex result;
					for (int k = 0; k < ComponentCount; k++) result.at[k] = Mix(from.at[k], to.at[k], share);
					for (int k = U; hasQ && k <= V; k++) {
						result.at[k] = Mix(from.at[k] * from.at[Q], to.at[k] * to.at[Q], share) / result.at[Q];
					}
					return result;
				}
				// Moves both ends of an edge that runs along the axis into the clip rectangle.
				void ClampEdge(Vertex& first, Vertex& second, int axis) const
				{
					const Vertex from = first, to = second;
					const float start = from.at[axis], end = to.at[axis];
					first = Interpolate(from, to, (Min(Max(start, low[axis]), high[axis]) - start) / (end - start));
					second = Interpolate(from, to, (Min(Max(end, low[axis]), high[axis]) - start) / (end - start));
				}
				// A backend may draw an upright rectangle in a faster way, so it stays one.
				void DrawRectangle()
				{
					Vertex corners[4] = { strip[0], strip[1], strip[2], strip[3] };
					if (corners[0].at[Y] == corners[1].at[Y] || corners[0].at[X] == corners[2].at[X]) return;
					ClampEdge(corners[0], corners[1], Y), ClampEdge(corners[2], corners[3], Y);
					ClampEdge(corners[0], corners[2], X), ClampEdge(corners[1], corners[3], X);
					for (int k = 0; k < 4; k++) Send(k, corners[k]);
					Draw(4);
				}
				// Sutherland-Hodgman, on the quad or triangle that starts at the vertex `first`.
				void DrawPolygon(int first, int count)
				{
					for (int k = 0; k < count; k++) polygons[0][k] = strip[first + (count == 4 && k >= 2 ? 5 - k : k)];
					for (int side = 0; side < 4; side++) {
						const Vertex* input = polygons[side % 2];
						Vertex* output = polygons[1 - side % 2];
						const int axis = side / 2;
						auto getDistance = [&](const Vertex& v) { return side % 2 ? high[axis] - v.at[axis] : v.at[axis] - low[axis]; };
						int keptCount = 0;
						for (int k = 0; k < count; k++) {
							const Vertex &from = input[k], &to = input[(k + 1) % count];
							const float start = getDistance(from), end = getDistance(to);
							if (start >= 0) output[keptCount++] = from;
							if ((start >= 0) != (end >= 0)) output[keptCount++] = Interpolate(from, to, start / (start - end));
						}
						count = keptCount;
					}
					if (count < 3) return;
					for (int k = 0; k < count; k++) Send(k, polygons[0][k % 2 ? count - 1 - k / 2 : k / 2]);
					Draw(count);
				}
				void DrawClipped(int count)
				{
					bool isInside = true;
					for (int axis = X; isClipping && axis <= Y; axis++) {
						float minimum = strip[0].at[axis], maximum = minimum;
						for (int k = 1; k < count; k++) minimum = Min(minimum, strip[k].at[axis]), maximum = Max(maximum, strip[k].at[axis]);
						if (maximum <= low[axis] || minimum >= high[axis]) return;
						isInside = isInside && minimum >= low[axis] && maximum <= high[axis];
					}
					auto areAligned = [&](int first, int second, int axis) { return strip[first].at[axis] == strip[second].at[axis]; };
					if (isInside) {
						for (int k = 0; k < count; k++) Send(k, strip[k]);
						Draw(count);
					} else if (count == 4 && areAligned(0, 1, X) && areAligned(2, 3, X) && areAligned(0, 2, Y) && areAligned(1, 3, Y)) {
						DrawRectangle();
					} else {
						for (int first = 0; first + 3 <= count; first += 2) DrawPolygon(first, Min(4, count - first));
					}
				}
				void Submit(const FixedFunctionPass& state, int count, bool hasVertexColors)
				{
					pass = &state, isShaded = hasVertexColors;
					if (!isBuffering) Draw(count);
					else if (count >= 3) DrawClipped(Min(count, Capacity));
					hasQ = false;
				}
			};
