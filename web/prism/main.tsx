import { mount } from "../shared/mount.tsx";
import { App } from "./app.tsx";
import "./prism.css";

mount(<App />);
